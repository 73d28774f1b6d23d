# What sentio is built with. ./run keeps one environment per version of this file.
channels:
  - conda-forge
dependencies:
  - gxx=16
  - cmake=4.4
  - ninja=1
  - ccache=4
  - pkg-config
  - libtorch=2.14=cpu*
  - libhwy=1.4
  - nlohmann_json=3.12
  - spdlog=1.17
  - catch2=3
  - cli11=2.7
  - icu=78
  - uchardet=0.0.8
  - libarrow=25=*cpu
  - libparquet=25
  - expat=2
  - libxml2-devel=2
  - libzip=1
  - zlib=1
  - xxhash=0.8
  - tesseract=5.5
  - libexif=0.6
  - libcurl=8
  # Arrow is not yet built against OpenSSL 4.
  - openssl=3
  - libboost-devel=1.91
  - mpich=5
