"""The peer: timm's EfficientNet-B0 on PyTorch. It runs in an environment of its own."""

import time
from pathlib import Path

import numpy as np
import timm
import torch
from sklearn.linear_model import LogisticRegression
from torchvision import datasets, transforms

from benchmarks import harness


@torch.inference_mode()
def classifier(folder: str, batch_size: str) -> harness.Result:
    """From photos on disk to test predictions."""
    started = time.perf_counter()
    model = timm.create_model("efficientnet_b0.ra_in1k", pretrained=True, num_classes=0)
    model = model.eval().to(memory_format=torch.channels_last)
    standardise = transforms.Normalize(model.pretrained_cfg["mean"], model.pretrained_cfg["std"])
    prepare = transforms.Compose(
        [transforms.Resize((224, 224)), transforms.ToTensor(), standardise]
    )

    def read(split: str) -> tuple[np.ndarray, list[int]]:
        photos = datasets.ImageFolder(Path(folder, split), prepare)
        batches = torch.utils.data.DataLoader(photos, int(batch_size))
        outputs = [model(x.to(memory_format=torch.channels_last)) for x, _ in batches]
        return torch.cat(outputs).numpy(), photos.targets

    accuracy = LogisticRegression(max_iter=1000).fit(*read("train")).score(*read("test"))
    return {"seconds": [time.perf_counter() - started], "accuracy": [accuracy]}


if __name__ == "__main__":
    harness.serve(globals())
