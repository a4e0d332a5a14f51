# One image for the three services and the jobs around them.
FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1

# PyTorch's own CPU build. The default one brings several gigabytes of CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --index-url "$TORCH_INDEX" torch==2.13.0

COPY . /tmp/tesc
RUN pip install "/tmp/tesc[postgres]" && rm -r /tmp/tesc

# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home --uid 10001 tesc && install -d -o tesc -g tesc /kb /state /cache
USER 10001
WORKDIR /home/tesc

ENV TESC_HOST=0.0.0.0 \
    TESC_STATE=/state \
    TESC_CACHE=/cache/tesc \
    HF_HOME=/cache/huggingface \
    NUMBA_CACHE_DIR=/cache/numba

EXPOSE 8000 8001 8002
CMD ["tesc", "up"]
