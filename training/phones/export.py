"""Writes a trained net as the ONNX file that ships in the wheel."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from sayagain.speech.spectra import BANDS
from training.phones.inventory import PHONES
from training.phones.net import PhoneNet


def export(net: PhoneNet, path: Path) -> None:
    graph = io.BytesIO()
    torch.onnx.export(
        net.eval(),
        (torch.zeros(100, BANDS),),
        graph,
        input_names=["features"],
        output_names=["posteriors"],
        dynamic_axes={"features": {0: "hops"}, "posteriors": {0: "frames"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(graph.getvalue())
    # Weights are stored at half precision, and widened once when the file is loaded.
    for weights in model.graph.initializer:
        name, values = weights.name, numpy_helper.to_array(weights)
        weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
        widen = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, widen)
    helper.set_model_props(model, {"format": "1", "phones": " ".join(PHONES)})
    onnx.save(model, path)
