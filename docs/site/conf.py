"""Sphinx's settings, for `./run docs`."""

import gts_bbox

project = "gts-bbox"
release = gts_bbox.__version__
extensions = ["myst_parser", "breathe", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
breathe_projects = {project: "../../build/docs/xml"}
breathe_default_project = project
autodoc_member_order = "groupwise"
autodoc_typehints = "none"
default_role = "code"
