/* A preloaded library that gives every regular file the same inode number, as some mounts do. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/stat.h>

#define SAME_NUMBER(name, File)                     \
  int name(File file, struct stat64* status) {      \
    int (*real)(File, struct stat64*) = 0;          \
    *(void**)&real = dlsym(RTLD_NEXT, #name);       \
    const int result = real(file, status);          \
    if (result == 0 && S_ISREG(status->st_mode)) {  \
      status->st_ino = 1;                           \
      status->st_mtim = status->st_ctim = long_ago; \
    }                                               \
    return result;                                  \
  }

static const struct timespec long_ago = {1000000000, 0};

SAME_NUMBER(stat64, const char*)
SAME_NUMBER(fstat64, int)
