"""Generations, the Kùzu graph, the LanceDB tables and saved trails."""
