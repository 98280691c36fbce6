"""What pages share: the frame, the span viewer, charts, tables and controls."""
