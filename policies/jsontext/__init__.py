"""JSON as text: syntax hints, spans, lines and splicing. It knows nothing of ECS."""
