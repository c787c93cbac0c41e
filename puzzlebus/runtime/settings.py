"""The services' settings, each read from the environment as `PUZZLEBUS_<NAME>`."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from puzzlebus.runtime.problems import Invalid, explain


def _origin(address: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]{1,200}/?", address, re.ASCII):
        raise Invalid("origin-form")
    return address.rstrip("/")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PUZZLEBUS_", env_ignore_empty=True)

    nats_url: str = "nats://127.0.0.1:4222"
    nats_user: str | None = None
    nats_password: SecretStr | None = None
    nats_token: SecretStr | None = None
    nats_ca: Path | None = None
    nats_certificate: Path | None = None
    nats_key: Path | None = None
    replicas: int = Field(1, ge=1, le=5)

    retention_seconds: PositiveFloat = 7 * 24 * 3600
    job_seconds: PositiveFloat | None = None
    store_bytes: Annotated[ByteSize, Field(ge=0)] = ByteSize(0)
    """0 is no limit."""
    redelivery_seconds: PositiveFloat = 5
    max_deliveries: PositiveInt = 6

    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = "info"

    host: str = "127.0.0.1"
    port: int = Field(8080, ge=0, le=65535)
    token: SecretStr | None = None
    public_url: Annotated[str, AfterValidator(_origin)] | None = None
    origins: str = ""
    allowed_hosts: str = ""
    max_backlog: PositiveInt = 50_000
    jobs_per_client: PositiveInt = 500
    kept_walls: NonNegativeInt = 200

    @property
    def job_limit(self) -> float:
        return min(self.job_seconds or 24 * 3600, self.retention_seconds / 2)

    @property
    def heartbeat_seconds(self) -> float:
        return self.redelivery_seconds / 5

    @model_validator(mode="after")
    def _jobs_end_before_they_expire(self) -> Self:
        if (self.job_seconds or 0) > self.retention_seconds / 2:
            raise Invalid("job-seconds-setting")
        return self

    @classmethod
    def read(cls, **flags: object) -> Self:
        """The environment, overridden by the flags that were given."""
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})  # type: ignore[arg-type]
        except ValidationError as error:
            fault = explain(error, lambda n: n if flags.get(n) else f"PUZZLEBUS_{n.upper()}")
            raise fault.quoted_in("bad-setting") from None
