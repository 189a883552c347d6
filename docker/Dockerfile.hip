# docker build -f docker/Dockerfile.hip -t gpumc:hip .
# docker run --rm --device /dev/kfd --device /dev/dri --group-add "$(stat -c %g /dev/kfd)" gpumc:hip devices
# It has GCC 13, and ./quickstart installs CMake. Payoff files need its hipRTC at run time.
ARG BASE=rocm/dev-ubuntu-24.04:10.1.0-full
ARG RUNTIME_BASE=${BASE}

FROM ${BASE} AS build
# Such as "gfx90a;gfx942"; empty for all that ROCm supports.
ARG ARCHITECTURES=""
# Further -D options for CMake.
ARG OPTIONS=""
COPY . /source
RUN /source/quickstart build -DGPU_BACKEND=hip $OPTIONS \
        ${ARCHITECTURES:+"-DCMAKE_HIP_ARCHITECTURES=$ARCHITECTURES"} \
    && apt-get update && apt-get install -y --no-install-recommends file \
    && cd /source/build && PATH="$PWD/tools/bin:$PATH" cpack -G DEB && mv gpumc-*.deb /gpumc.deb

FROM ${RUNTIME_BASE}
COPY --from=build /gpumc.deb /tmp/
# The C compiler builds users' payoffs for the CPU.
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/gpumc.deb gcc libc6-dev \
    && rm -rf /tmp/gpumc.deb /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 gpumc
USER 10001
WORKDIR /data
ENTRYPOINT ["gpumc"]
CMD ["--help"]
