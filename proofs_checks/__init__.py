"""The bundled claims, one package a paper."""
