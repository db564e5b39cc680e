"""What a learner does to an explorer, and what they see."""

import re

from playwright.sync_api import expect

PICTURE = "svg[role=img]"
ALERT = ".mclib-viewer [role=alert]"


def slider(page, name):
    return page.locator(".widget-slider").filter(has=page.get_by_text(name, exact=True))


def handle(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def readout(page, name):
    return page.get_by_role("textbox", name=f"Type {name}", exact=True)


def type_over(page, name, text):
    readout(page, name).fill(text)
    readout(page, name).press("Enter")


def click_track(page, name, share):
    track = slider(page, name).locator(".noUi-base")
    track.click(position={"x": share * track.bounding_box()["width"], "y": 1})


def press(page, name):
    page.get_by_role("button", name=name).click()


def expect_picture(page, words):
    expect(page.locator(PICTURE)).to_have_attribute("aria-label", re.compile(re.escape(words)))
    expect(page.locator(PICTURE)).to_have_attribute("aria-busy", "false")
