"""A small job on three nodes, in which one kind of fault is injected once on node 2."""

DMA = ("node2.board.plx.dma0", "descriptor")
# The component that each fault names, and the kind of its cause.
SITES = {
    "retry_storm": DMA,
    "master_abort": DMA,
    "target_abort": DMA,
    "parity_error": DMA,
    "dma_stall": DMA,
    "late_interrupt": ("node2.board.plx", "dma"),
    "lost_interrupt": ("node2.board.plx", "dma"),
    "spurious_interrupt": ("node2.board.plx", "call"),
    "slow_grant": ("node2.board.bank0", "register"),
    "bit_flip": ("node2.board.bank0", "command"),
    "surprise_removal": ("node2.board.plx", "call"),
    "gpu_watchdog": ("node2.gpu.compute", "command"),
    "node_failure": ("network.interface2", "call"),
    "link_failure": ("network.link2", "call"),
}


def job_with(fault):
    settings = (f"fault.{fault}=100%", "fault.limit=1", "fault.node=2", "cluster.nodes=3")
    device = "gpu" if fault == "gpu_watchdog" else "fpga"
    job = ("run", "--size=12KiB", "--fidelity=fast", f"--device={device}")
    return (*job, *(f"--set={setting}" for setting in settings))
