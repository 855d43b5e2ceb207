from verify.language.exhibits import Figure, Remark, Source

__all__ = ["Figure", "Remark", "Source"]
