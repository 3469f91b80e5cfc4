"""PyTorch's tensors, as data. One that is part of a graph stays where it is, for `backward`."""

import importlib
from typing import Any

from grader.protocol.data_types import NotData, register, require

torch: Any = importlib.import_module("torch")  # it belongs to the assignments that use it


def _parts(tensor: Any) -> tuple[Any, ...]:
    require(tensor.grad_fn is None)
    try:
        return tensor.detach().numpy(), tensor.requires_grad, tensor.grad
    except (TypeError, RuntimeError):  # a layout or a dtype that NumPy lacks
        raise NotData from None


def _tensor(array: Any, requires_grad: bool, gradient: Any) -> Any:
    tensor = torch.from_numpy(array).clone().requires_grad_(requires_grad)
    tensor.grad = gradient
    return tensor


def _refill(target: Any, source: Any) -> None:
    target.data, target.grad = source.data, source.grad


register("torch.Tensor", torch.Tensor, _parts, _tensor, _refill)
