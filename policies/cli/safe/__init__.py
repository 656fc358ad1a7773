"""The one way out. It turns a command's report into a copy that is safe to print, and the formats get only that."""

from .report import make_report_safe
from .standard_error import Complaint, complaints_of

__all__ = ["Complaint", "complaints_of", "make_report_safe"]
