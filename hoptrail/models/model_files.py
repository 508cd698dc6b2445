"""Finds a model's files: in a folder, in the Hugging Face cache, or by one download."""

from pathlib import Path

from hoptrail.domain.errors import ModelError

_ANSWER_SECONDS = 5


def model_file(model: str, name: str, folder: Path | None) -> Path:
    if folder is None and Path(model).is_absolute():
        folder = Path(model)
    if folder is None:
        return _from_hub(model, name)
    if not (folder / name).is_file():
        raise ModelError(f"{folder} has no {name}. Copy that file of the model {model} there.")
    return folder / name


def _from_hub(model: str, name: str) -> Path:
    import huggingface_hub as hub

    try:
        # A cached model is used without a request, so nothing leaves the machine after the first run.
        cached = hub.try_to_load_from_cache(model, name)
        if isinstance(cached, str):
            return Path(cached)
        # The download retries for a long time; this single request shows at once that there is no network.
        hub.get_session().head(hub.hf_hub_url(model, name), timeout=_ANSWER_SECONDS)
        return Path(hub.hf_hub_download(model, name))
    except Exception as error:  # The hub's errors share no base class across its versions.
        raise ModelError(
            f"The file {name} of the model {model} is not on this machine and could not be downloaded "
            f"({type(error).__name__}). Connect to huggingface.co once, or copy the model's files "
            "into a folder and set HOPTRAIL_MODEL_FOLDER to it."
        ) from error
