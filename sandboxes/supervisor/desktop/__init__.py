"""The screen and the browser. One child of the supervisor, the driver, holds both."""
