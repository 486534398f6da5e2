"""Which GitHub we talk to, and as whom."""

import re
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from docwitness.settings import from_environment
from docwitness_rules.errors import InputError

PREFIX = "DOCWITNESS_GITHUB_"


def _base_url(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/@?#]+(?:/[^\s@?#]*)?", url.strip()):
        raise ValueError("give a URL like https://github.example.com, without credentials")
    return url.strip().rstrip("/")


def _token(token: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", value := token.get_secret_value().strip()):
        raise ValueError("it holds a character that no token has")
    return SecretStr(value)


BaseUrl = Annotated[str, AfterValidator(_base_url)]


class GitHubSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, str_strip_whitespace=True
    )

    url: BaseUrl = "https://github.com"
    api_url: BaseUrl | None = None
    dashboard_url: BaseUrl | None = None
    app_id: str | None = None
    private_key: SecretStr | None = None
    private_key_file: Path | None = None
    token: Annotated[SecretStr, AfterValidator(_token)] | None = None

    @property
    def api(self) -> str:
        if self.api_url:
            return self.api_url
        host = urlsplit(self.url).hostname or ""
        is_hosted = host == "github.com" or host.endswith(".ghe.com")
        return f"https://api.{host}" if is_hosted else f"{self.url}/api/v3"

    def clone_url(self, repository: str) -> str:
        return f"{self.url}/{repository}.git"


def load_github_settings() -> GitHubSettings:
    """Afterwards `private_key` is a sound key exactly if `app_id` is set."""
    settings = from_environment(GitHubSettings)
    if bool(settings.app_id) != bool(settings.private_key or settings.private_key_file):
        raise InputError(f"an App needs both {PREFIX}APP_ID and {PREFIX}PRIVATE_KEY(_FILE)")
    if settings.app_id:
        settings.private_key = _read_key(settings)
    return settings


def _read_key(settings: GitHubSettings) -> SecretStr:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    name = f"{PREFIX}PRIVATE_KEY" if settings.private_key else f"{PREFIX}PRIVATE_KEY_FILE"
    try:
        if settings.private_key:
            # Files of variables have no multi-line values, so people write the breaks as \n.
            text = settings.private_key.get_secret_value().replace("\\n", "\n")
        else:
            text = Path(settings.private_key_file or "").expanduser().read_text("utf-8-sig")
        if isinstance(load_pem_private_key(text.encode(), None), RSAPrivateKey):
            return SecretStr(text)
    except OSError as error:
        # Not the path, which may be the key itself in the wrong variable.
        raise InputError(f"{name}: {error.strerror}") from None
    except (ValueError, TypeError):
        pass
    raise InputError(f"{name} is not the App's private key: the .pem file that GitHub generated")
