"""Writes a trained net as the ONNX file that ships in the wheel."""

import tempfile
from pathlib import Path

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic

from sayagain.speech.spectra import BANDS
from training.phones.inventory import PHONES
from training.phones.net import PhoneNet

_OPSET = 17


def export(net: PhoneNet, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain, folded = f"{folder}/plain.onnx", f"{folder}/folded.onnx"
        torch.onnx.export(
            net.eval(),
            (torch.zeros(100, BANDS),),
            plain,
            input_names=["features"],
            output_names=["posteriors"],
            dynamic_axes={"features": {0: "hops"}, "posteriors": {0: "frames"}},
            opset_version=_OPSET,
            dynamo=False,
        )
        _fold_batch_norms(plain, folded)
        # Integer products are over twice as fast. Seven bits cannot overflow on any processor.
        quantize_dynamic(folded, path, ["MatMul", "Gemm"], per_channel=True, reduce_range=True)
    model = onnx.load(path)
    # Folding lists every operator set that it knows, and an older runtime would refuse those.
    del model.opset_import[:]
    model.opset_import.add(version=_OPSET)
    onnx.helper.set_model_props(model, {"format": "1", "phones": " ".join(PHONES)})
    onnx.save(model, path)


def _fold_batch_norms(source: str, target: str) -> None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = target
    onnxruntime.InferenceSession(source, options)
