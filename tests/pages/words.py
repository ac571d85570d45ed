def words(app):
    """All that a page says, without Markdown's escapes."""
    blocks = [*app.markdown, *app.caption, *app.info, *app.warning, *app.error]
    return " ".join(block.value for block in blocks).replace("\\", "")
