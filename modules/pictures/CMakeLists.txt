tensorscope_module(pictures USES JPEG::JPEG PNG::PNG GIF::GIF TIFF::TIFF PkgConfig::libwebp)
