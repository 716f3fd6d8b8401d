"""A dynamic-metadata provider for pyproject.toml: it pins the `train` extra to the build's torch.

LibTorch's C++ interface changes with each minor version.
"""

import os
from collections.abc import Mapping
from importlib import metadata
from typing import Any

SAFETENSORS = "safetensors>=0.4"  # for the weights of a user's own module


class Provider:
    def __init__(self) -> None:
        setting = os.environ.get("STONEZERO_TORCH") or "ON"
        if setting.upper() not in ("ON", "OFF"):
            raise ValueError(f"STONEZERO_TORCH must be ON or OFF, not {setting!r}")
        self.trainer = setting.upper() == "ON"
        self.sdist = False

    def build_state(self, state: str) -> None:
        self.sdist = state == "sdist"

    def get_requires_for_dynamic_metadata(self, settings: Mapping[str, Any]) -> list[str]:
        return [settings["torch"]] if self.trainer else []

    def dynamic_wheel(self, settings: Mapping[str, Any]) -> dict[str, bool]:
        return {"optional-dependencies": True}

    def dynamic_metadata(
        self, settings: Mapping[str, Any], project: Mapping[str, Any]
    ) -> dict[str, Any]:
        train = self.get_requires_for_dynamic_metadata(settings)
        if self.trainer and not self.sdist:
            try:
                major, minor, *_ = metadata.version("torch").split(".")
            except metadata.PackageNotFoundError:
                raise RuntimeError(
                    "the trainer needs torch to build: install it, or set STONEZERO_TORCH=OFF"
                ) from None
            train = [f"torch=={major}.{minor}.*"]
        return {"optional-dependencies": {**settings["extras"], "train": [*train, SAFETENSORS]}}
