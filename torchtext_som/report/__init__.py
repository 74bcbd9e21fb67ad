"""What people look at: tables, TensorBoard, the map and figures."""
