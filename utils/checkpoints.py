"""The course's backbones: the one list of them, with where each is built and its weights."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

Rule = tuple[str, str | Callable[[re.Match[str]], str]]


@dataclass(frozen=True)
class Checkpoint:
    """A pretrained model. Its weights are a `model.safetensors` on huggingface.co."""

    title: str
    lesson: str  # This notebook's `pretrained(*arguments)` gives the model.
    arguments: tuple[str, ...]
    repo: str
    revision: str
    sha256: str
    rules: list[Rule]  # Regex substitutions, in order, from a tensor's name to its layer's.
    features: str = "features"  # The last layer before the head.
    convolutional: bool = True
    classifies: bool = True  # Whether it ends in ImageNet's logits, and not in its features.
    patch: int = 0  # If it has one, `pretrained` takes any `side` that is a multiple of it.


def _vgg_conv(match: re.Match[str]) -> str:
    """PyTorch numbers every layer in one run, counting each ReLU and pool."""
    index = int(match[1])
    block, first = [(b, i) for b, i in enumerate((0, 5, 10, 17, 24), 1) if i <= index][-1]
    return f"block{block}_conv{(index - first) // 2 + 1}"


_RESNET: list[Rule] = [
    (r"^(conv|bn)1", r"stem_\1"),
    (r"layer(\d)\.(\d+)\.", r"stage\1_block\2_"),
    (r"(conv|bn)(\d)", r"\2_\1"),
    (r"downsample\.0", "shortcut_conv"),
    (r"downsample\.1", "shortcut_bn"),
    (r"^fc", "predictions"),
]
_INVERTED_RESIDUAL: list[Rule] = [
    (r"^conv_(stem|head)", r"\1_conv"),
    (r"^bn1", "stem_bn"),
    (r"^bn2", "head_bn"),
    # The first block has no expansion, so its layers are numbered from the depthwise one.
    (r"^(blocks\.0\.0\.)bn(\d)", lambda m: f"{m[1]}bn{int(m[2]) + 1}"),
    (r"^(blocks\.0\.0\.)conv_pw", r"\1conv_pwl"),
    (r"blocks\.(\d)\.(\d)\.", r"stage\1_block\2_"),
    ("conv_pwl", "project_conv"),
    ("conv_pw", "expand_conv"),
    ("conv_dw", "depthwise_conv"),
    (r"bn(\d)", lambda m: ("expand_bn", "depthwise_bn", "project_bn")[int(m[1]) - 1]),
    (r"se\.conv_", "se_"),
    ("classifier", "predictions"),
]
_CONVNEXT: list[Rule] = [
    (r"stem\.0", "stem_conv"),
    (r"stem\.1", "stem_norm"),
    (r"stages\.(\d)\.downsample\.0", r"stage\1_down_norm"),
    (r"stages\.(\d)\.downsample\.1", r"stage\1_down_conv"),
    (r"stages\.(\d)\.blocks\.(\d)\.", r"stage\1_block\2_"),
    ("conv_dw", "depthwise"),
    (r"mlp\.", ""),
    ("gamma", "scale.gamma"),
    (r"head\.norm", "features"),
    (r"head\.fc", "predictions"),
]
_TRANSFORMER: list[Rule] = [
    (r"^(vit|swin)\.(encoder\.)?", ""),
    (r"embeddings\.patch_embeddings\.projection", "patch_embedding"),
    (r"embeddings\.norm", "patch_norm"),
    (r"embeddings\.cls_token", "tokens.class_token"),
    (r"embeddings\.position_embeddings", "tokens.positions"),
    (r"^layer\.(\d+)\.", r"block\1_"),
    (r"^layers\.(\d)\.blocks\.(\d)\.", r"stage\1_block\2_"),
    (r"^layers\.(\d)\.downsample\.", r"stage\1_merge_"),
    (r"attention\.self\.relative_position_bias_table", "attention.bias_table"),
    (r"attention\.(attention|self)\.", "attention/"),
    (r"attention\.output\.dense", "attention/attention_output"),
    ("layernorm_before", "norm1"),
    ("layernorm_after", "norm2"),
    (r"intermediate\.dense", "fc1"),
    (r"output\.dense", "fc2"),
    ("^layernorm", "final_norm"),
    ("classifier", "predictions"),
]
_DINOV2: list[Rule] = [(r"^encoder\.", ""), (r"mlp\.", ""), *_TRANSFORMER]
_SIGLIP: list[Rule] = [  # For the names inside either tower.
    (r"embeddings\.position_embedding\.weight", "tokens.positions"),
    (r"embeddings\.token_embedding\.weight", "words.embeddings"),
    (r"^embeddings\.", ""),
    (r"^encoder\.layers\.(\d+)\.", r"block\1_"),
    (r"^head\.probe", "pool_query.query"),
    (r"^head\.(weight|bias)", r"features.\1"),
    (r"^head\.layernorm", "pool_norm2"),
    (r"^head\.", "pool_"),
    (r"(self_attn|attention)\.", "attention/"),
    (r"([qkv])_proj", lambda m: {"q": "query", "k": "key", "v": "value"}[m[1]]),
    ("out_proj", "attention_output"),
    (r"^(post_layernorm|final_layer_norm)", "final_norm"),
    ("layer_norm", "norm"),
    (r"mlp\.", ""),
]

CHECKPOINTS = {
    "vgg16": Checkpoint(
        "VGG16",
        "05_vgg",
        (),
        "timm/vgg16.tv_in1k",
        "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
        "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
        [(r"features\.(\d+)", _vgg_conv), (r"pre_logits\.", ""), (r"head\.fc", "predictions")],
        features="block5_pool",
    ),
    "resnet18": Checkpoint(
        "ResNet-18",
        "07_resnet",
        ("resnet18",),
        "timm/resnet18.a1_in1k",
        "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
        _RESNET,
    ),
    "resnet50": Checkpoint(
        "ResNet-50",
        "07_resnet",
        ("resnet50",),
        "timm/resnet50.a1_in1k",
        "767268603ca0cb0bfe326fa87277f19c419566ef",
        "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb",
        _RESNET,
    ),
    "mobilenetv2": Checkpoint(
        "MobileNetV2",
        "08_modern_cnns",
        ("mobilenetv2",),
        "timm/mobilenetv2_100.ra_in1k",
        "5afa12513b048c79b9147a5d210e9bdc50035481",
        "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e",
        _INVERTED_RESIDUAL,
    ),
    "efficientnet_b0": Checkpoint(
        "EfficientNet-B0",
        "08_modern_cnns",
        ("efficientnet_b0",),
        "timm/efficientnet_b0.ra_in1k",
        "1b5383e5f79cc0f7fc067e372f8f26a5fa73f26a",
        "d569899762ea9b1384ee07f4af64805cf8caa1c55f9253ebb1080dc40e87a2cd",
        _INVERTED_RESIDUAL,
    ),
    "convnext_tiny": Checkpoint(
        "ConvNeXt-T",
        "08_modern_cnns",
        ("convnext_tiny",),
        "timm/convnext_tiny.fb_in1k",
        "b43a6303c9fcf176d2d707478a128c2c91e93528",
        "08b9dc9c3a3a29421de7996761e176501896d1ae7fc3085cf56a643772329276",
        _CONVNEXT,
    ),
    "convnext_tiny_22k": Checkpoint(
        "ConvNeXt-T (22K)",
        "08_modern_cnns",
        ("convnext_tiny_22k",),
        "timm/convnext_tiny.fb_in22k_ft_in1k",
        "bc48a87f119bae1b06418f5340bfa97ef75d4609",
        "77b619e187de71bce58721689da0c009e84cc20677293d7d43105307e34d868a",
        _CONVNEXT,
    ),
    "vit_b16": Checkpoint(
        "ViT-B/16",
        "13_vit",
        (),
        "google/vit-base-patch16-224",
        "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3",
        "1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d",
        _TRANSFORMER,
        convolutional=False,
    ),
    "swin_tiny": Checkpoint(
        "Swin-T",
        "14_swin",
        (),
        "microsoft/swin-tiny-patch4-window7-224",
        "d00d478bfaf1f417d34a1186673ad4b4be264c51",
        "a941acf68a76b365d67738d6c6dce4f0db3ea5224b7cff856d3f8f3753502d29",
        _TRANSFORMER,
        convolutional=False,
    ),
    "dinov2_small": Checkpoint(
        "DINOv2-S",
        "18_self_supervised",
        (),
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        _DINOV2,
        convolutional=False,
        classifies=False,
        patch=14,
    ),
    "siglip_base": Checkpoint(
        "SigLIP-B/16",
        "19_zero_shot",
        (),
        "google/siglip-base-patch16-224",
        "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
        "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
        _SIGLIP,
        convolutional=False,
        classifies=False,
    ),
}

# ResNet-18 as the old recipe left it, which lesson 17 compares. It is not offered as a backbone.
OLD_RECIPE = replace(
    CHECKPOINTS["resnet18"],
    repo="timm/resnet18.tv_in1k",
    revision="bbd144b3e5565108aad885f145491d11bc6ce807",
    sha256="694f673df6520a3158624e8a89af086f59923ee4cd7436fe5bc3bc71d295ad81",
)

# The ViT checkpoint's config.json, which names ImageNet's classes.
CLASS_NAMES_SHA256 = "abdf73cc4ce79495a83f32a8c9265daa7a1363f5a3efa4704c88a6e7f45ad19d"
# SigLIP's spiece.model, and a sentence that its original text tower has embedded.
TOKENIZER_SHA256 = "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec"
REFERENCE_SENTENCE = "A tabby cat's face, close up."
