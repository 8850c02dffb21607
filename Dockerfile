ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -o /out/hookqueue \
        -ldflags "-s -w -X github.com/hookqueue/hookqueue/shared/config.version=${VERSION}" . \
    && mkdir /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/hookqueue /usr/local/bin/
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
WORKDIR /data
# A consumer has no API, so the health check of every role goes to the monitor's port.
ENV HOOKQUEUE_DATA_DIR=/data HOOKQUEUE_LISTEN=0.0.0.0:8080 HOOKQUEUE_MONITOR_LISTEN=0.0.0.0:9090
EXPOSE 8080 9090
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s CMD ["hookqueue", "healthcheck"]
ENTRYPOINT ["hookqueue"]
CMD ["serve"]
