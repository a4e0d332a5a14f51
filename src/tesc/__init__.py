"""TESC"""
