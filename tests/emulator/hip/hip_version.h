/* The HIP release whose interface the emulator follows. */
#define HIP_VERSION_MAJOR 7
#define HIP_VERSION 70200000
