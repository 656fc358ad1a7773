"""Turns a command's report into a copy that is safe to print. The formats get only that copy."""

from .report import make_report_safe
from .standard_error import Complaint, word_complaints

__all__ = ["Complaint", "make_report_safe", "word_complaints"]
