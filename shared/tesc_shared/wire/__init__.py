"""What the three services share on the network: conversion, queues, servers, guards and metrics."""
