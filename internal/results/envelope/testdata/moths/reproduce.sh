#!/bin/sh
docker run "$(cat image)" pip install numpy
