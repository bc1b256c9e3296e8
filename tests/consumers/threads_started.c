/* Preloaded, it reports each new thread: the outward sign that the bulk path was taken. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                   void* argument) {
    __typeof__(pthread_create)* next = NULL;
    *(void**)&next = dlsym(RTLD_NEXT, "pthread_create");
    int error = next(thread, attributes, run, argument);
    if (error == 0) fputs("thread started\n", stderr);
    return error;
}
