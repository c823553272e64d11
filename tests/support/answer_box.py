"""Playwright helper for answer boxes."""


def submit_answer(box, value):
    """Submit `value`, and return the verdict and the text of the status region."""
    field = box.locator("input")
    field.fill(str(value))
    field.press("Enter")
    status = box.locator("[role=status]")
    return status.get_attribute("data-verdict"), status.inner_text()
