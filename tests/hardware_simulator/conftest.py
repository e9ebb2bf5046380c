from support.chips import simulate

__all__ = ["simulate"]
