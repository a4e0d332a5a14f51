"""The optimisation loop that every network is trained by: seeded, resumable, with progress."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from tesc_shared.networks.int8 import cpu_has

_SAVE_EVERY_S = 60


def best_device() -> torch.device:
    """A GPU if there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def low_precision(device: torch.device) -> torch.autocast:
    """A context that computes in bfloat16 where the hardware makes that faster, and changes nothing elsewhere."""
    native = torch.cuda.is_bf16_supported(False) if device.type == "cuda" else cpu_has("avx512_bf16")
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def remembered(checkpoint: Path, work: Callable[[], Tensor]) -> Tensor:
    """What `work` gives, which a resumed run reads from `checkpoint` instead."""
    if not checkpoint.exists():
        _save(work(), checkpoint)
    return torch.load(checkpoint, weights_only=True)


def _save(state: object, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def optimise(
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    *,
    steps: int,
    rate: float,
    seed: int,
    label: str,
    checkpoint: Path | None = None,
    groups: Sequence[dict[str, Any]] | None = None,
    minutes: float = math.inf,
) -> int:
    """Minimise `loss_at(step)` with AdamW, a short warm-up and linear decay. Returns the steps taken.

    Torch's generator is seeded afresh before each step, so a run that resumes from `checkpoint` goes on
    exactly as an unbroken one would. `groups` are AdamW's parameter groups. If `steps` will not fit into
    `minutes`, the schedule follows the clock instead.
    """
    torch.backends.cuda.enable_cudnn_sdp(False)  # it builds a kernel for each shape, and every batch has its own
    optimiser = torch.optim.AdamW(groups or model.parameters(), lr=rate, weight_decay=0.01, fused=True)
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    step, spent_s = 0, 0.0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        step, spent_s = saved["step"], saved["spent_s"]
    saved_at = time.monotonic()
    started = saved_at - spent_s

    def save() -> None:
        if checkpoint:
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
            _save({**state, "step": step, "spent_s": time.monotonic() - started}, checkpoint)

    model.train()
    with tqdm(total=steps, initial=step, desc=label, unit="step", mininterval=2) as bar:
        while (done := max(step / steps, (time.monotonic() - started) / 60 / minutes)) < 1:
            for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
                group["lr"] = peak * min((done + 1 / steps) / 0.05, (1 - done) / 0.95, 1)
            torch.manual_seed(seed * 1_000_003 + step)
            loss = loss_at(step)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            step += 1
            if step % 50 == 0:
                bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
            bar.update()
            if time.monotonic() - saved_at > _SAVE_EVERY_S:
                save()
                saved_at = time.monotonic()
    save()
    model.eval()
    return step
