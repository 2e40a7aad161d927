"""Sphinx's settings for the slides. Formulas are drawn as on the site."""

from tools.site.conf import (  # noqa: F401
    html_math_renderer,
    myst_dmath_allow_digits,
    myst_dmath_allow_space,
    myst_enable_extensions,
    myst_update_mathjax,
    project,
    setup,
    smartquotes,
)

extensions = ["myst_parser", "sphinx_revealjs"]
revealjs_html_theme = "revealjs-simple"
revealjs_style_theme = "white"
revealjs_static_path = ["static"]
revealjs_css_files = ["slides.css"]
revealjs_js_files = ["slides.js"]
revealjs_script_conf = {
    "width": 1280,
    "height": 720,
    "margin": 0,
    "center": False,
    "controls": False,
    "hash": True,
    "slideNumber": True,
    "transition": "none",
}
revealjs_script_plugins = [{"name": "RevealNotes", "src": "revealjs/plugin/notes/notes.js"}]
