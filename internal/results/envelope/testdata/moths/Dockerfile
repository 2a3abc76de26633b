ARG BASE=registry.example/os:1@sha256:eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee
FROM $BASE
ARG SOURCE_DATE_EPOCH=0
