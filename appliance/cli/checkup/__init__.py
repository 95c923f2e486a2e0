"""The checks of `deskbell doctor`. They change nothing, and load no model."""
