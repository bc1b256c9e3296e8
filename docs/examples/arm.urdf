<robot name="arm">
  <link name="base">
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.12" length="0.1"/></geometry></collision>
  </link>
  <link name="turret">
    <collision><origin xyz="0 0 0.08"/><geometry><sphere radius="0.08"/></geometry></collision>
  </link>
  <link name="upper arm">
    <collision><origin xyz="0 0 0.24"/><geometry><box size="0.07 0.07 0.4"/></geometry></collision>
  </link>
  <link name="forearm">
    <collision><origin xyz="0 0 0.24"/><geometry><box size="0.05 0.05 0.45"/></geometry></collision>
  </link>
  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.1"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="1" velocity="1"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper arm"/><origin xyz="0 0 0.08"/><axis xyz="0 1 0"/>
    <limit lower="-1.5" upper="1.5" effort="1" velocity="1"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper arm"/><child link="forearm"/><origin xyz="0 0 0.45"/><axis xyz="0 1 0"/>
    <limit lower="-2.5" upper="2.5" effort="1" velocity="1"/>
  </joint>
</robot>
