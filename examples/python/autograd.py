"""Two WGSL kernels as a `torch.autograd.Function`: the snake activation, x + sin²(ax) / a.

The kernels work on PyTorch's own memory, in order with its current stream, on CUDA or the CPU.
"""

from typing import Any

import torch

import weft

SOURCE = """
var<storage, read> x: array<f32>;
var<storage, read> grad: array<f32>;
var<storage, read_write> out: array<f32>;
var<uniform> a: f32;

@compute @workgroup_size(256) fn forward(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&x) { return; }
  let s = sin(a * x[id.x]);
  out[id.x] = x[id.x] + s * s / a;
}

@compute @workgroup_size(256) fn backward(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&x) { return; }
  out[id.x] = grad[id.x] * (1 + sin(2 * a * x[id.x]));
}
"""
snake_forward = weft.Kernel(SOURCE, entry="forward")
snake_backward = weft.Kernel(SOURCE, entry="backward")


class Snake(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: torch.Tensor, a: float) -> torch.Tensor:
        ctx.save_for_backward(x)
        ctx.a = a
        out = x.new_empty(x.shape)
        # PyTorch shares no tensor that requires a gradient.
        snake_forward(x.numel(), x=x.detach(), out=out, a=a)
        return out

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: torch.Tensor) -> tuple[torch.Tensor, None]:
        (x,) = ctx.saved_tensors
        out = x.new_empty(x.shape)
        snake_backward(x.numel(), x=x.detach(), grad=grad.detach(), out=out, a=ctx.a)
        return out, None


def main() -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    x = torch.randn(1000, 300, device=device, requires_grad=True)
    ours, theirs = Snake.apply(x.T, 0.7), x.T + torch.sin(0.7 * x.T) ** 2 / 0.7
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        torch.autograd.grad(ours.square().sum(), x), torch.autograd.grad(theirs.square().sum(), x)
    )
    print(f"On {device}, the values and the gradients agree with PyTorch's.")


if __name__ == "__main__":
    main()
