"""Renders a Jinja template. If the instructor has replaced any, they all run in a sandbox."""

from functools import lru_cache
from traceback import walk_tb

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    StrictUndefined,
    TemplateError,
    TemplateNotFound,
    pass_context,
)
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from workbook.errors import InputError
from workbook.render.template_folder import TEMPLATES
from workbook.render.templating.overrides import Override

# An expression in a template fails as the same expression would in Python.
_SLIPS = (TemplateError, ArithmeticError, AttributeError, LookupError, MemoryError, RuntimeError, TypeError, ValueError)
# These lead from the laid-out page to the code that made it.
_HIDDEN = frozenset({"fill", "figure", "meaning"})


class _Sandbox(ImmutableSandboxedEnvironment):
    def is_safe_attribute(self, obj: object, attr: str, value: object) -> bool:
        return attr not in _HIDDEN and super().is_safe_attribute(obj, attr, value)


def rendered(name: str, overrides: tuple[Override, ...], **values: object) -> str:
    try:
        return _environment(overrides).get_template(name).render(**values)
    except _SLIPS as error:
        if not overrides:
            raise
        reason = f"there is no template `{error}`" if isinstance(error, TemplateNotFound) else str(error).rstrip(".")
        raise InputError(
            f"{_place(error, overrides)}: {reason or type(error).__name__}. "
            "Correct the template, or remove it to use the bundled one."
        ) from None


def _place(error: BaseException, overrides: tuple[Override, ...]) -> str:
    """Names the last line that ran in the instructor's templates. Jinja puts templates' lines into the traceback."""
    paths = [str(override.path) for override in overrides]
    lines = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    return next((f"{path}, line {line}" for path, line in reversed(lines) if path in paths), ", ".join(paths))


@pass_context
def _spelled(context: Context, value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    return Markup(value if isinstance(value, (int, float)) else context["dialect"].spell(value))


@lru_cache(maxsize=16)
def _environment(overrides: tuple[Override, ...]) -> Environment:
    own = {override.name: (override.source, str(override.path), None) for override in overrides}
    loaders: list[BaseLoader] = [FunctionLoader(own.get), FileSystemLoader(TEMPLATES)]
    # Jinja's own braces would clash with LaTeX's. Autoescaping marks a macro's output as already spelled.
    return (_Sandbox if overrides else Environment)(
        loader=ChoiceLoader(loaders),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        autoescape=True,
        finalize=_spelled,
        auto_reload=False,
    )
