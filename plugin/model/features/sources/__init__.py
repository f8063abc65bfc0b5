"""The sources of evidence. A subclass of `EvidenceSource` in any module here is found by itself."""
