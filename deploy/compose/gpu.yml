# Trains link models on an NVIDIA GPU. The host needs the NVIDIA Container Toolkit.
services:
  link-prediction:
    image: ${TUNDISH_CUDA_IMAGE:-tundish-cuda}
    build: {context: ., dockerfile: deploy/Dockerfile, args: {CUDA: "1"}}
    pull_policy: missing
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
