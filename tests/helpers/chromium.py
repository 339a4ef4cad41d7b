"""Chromium options that reduce the CPU cost of each page start-up. The benchmarks don't use them."""

_DISABLED_FEATURES = [
    # Each browser context would start an extra renderer process for the address bar.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # Chromium reads only the last --disable-features, so Playwright's list is repeated.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
]

LAUNCH_ARGUMENTS = [
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    # By default V8 optimizes much of the interpreter in the background, which a short-lived page never
    # benefits from. With this budget it optimizes only the functions that long computations run.
    "--js-flags=--wasm-tiering-budget=200000000",
]
