FROM public.ecr.aws/docker/library/busybox:1.37
ARG VERSION
ENV VERSION=$VERSION
CMD while true; do echo "version $VERSION, log level ${LOG_LEVEL:-info}"; sleep 60; done
