# Fails if a C++ file under the comma-separated FOLDERS of ROOT, but for those that match EXCEPT,
# includes a POSIX header or calls a function that only POSIX has.
set(headers "unistd|fcntl|dirent|dlfcn|pthread|sched|poll|spawn|ftw|pwd|termios|strings|libgen"
            "semaphore|netdb|glob|execinfo|sys/[a-z_]+|netinet/[a-z_]+|arpa/[a-z_]+|linux/[a-z_]+")
# These come with the standard headers on POSIX systems, so no include gives them away.
set(calls "setenv|unsetenv|realpath|posix_[a-z_]+|pthread_[a-z_]+|popen|fileno|fdopen|strn?dup"
          "mko?stemp|mkdtemp|sigaction|sigprocmask|clock_gettime|gettimeofday|nanosleep|usleep"
          "[a-z]+time_r|strerror_r|strn?casecmp|getpid|isatty|sysconf|mmap|dlopen|fseeko|ftello")
list(JOIN headers "|" headers)
list(JOIN calls "|" calls)
string(REPLACE "," ";" folders "${FOLDERS}")
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/${folder}/*.[ch]pp" "${ROOT}/${folder}/*.h")
  if(EXCEPT)
    list(FILTER files EXCLUDE REGEX "${EXCEPT}")
  endif()
  foreach(file IN LISTS files)
    file(STRINGS "${ROOT}/${file}" lines
         REGEX "^#include <(${headers})\\.h>|^[^/\"]*[ :(!](${calls})\\(")
    if(lines)
      message(SEND_ERROR "${file} is not portable: ${lines}")
    endif()
  endforeach()
endforeach()
