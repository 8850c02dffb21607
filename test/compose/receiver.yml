# Added to docker-compose.yml by scripts/compose-proof. The engine's image is only a shell around the mounted binary.
services:
  receiver:
    image: ${ENGINE_IMAGE}
    pull_policy: never
    entrypoint: /receiver
    volumes: ["./receiver:/receiver:ro,z"]
    healthcheck:
      test: [CMD, hookqueue, version]
      interval: 1s
