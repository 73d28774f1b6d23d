# rattler-build build --recipe packaging/recipe.yaml
package:
  name: sentio
  version: 0.5.0

source:
  path: ..

build:
  number: 0
  script:
    - cmake -S . -B build-package -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DSENTIO_TESTS=OFF -DSENTIO_MPI=ON
    - cmake --build build-package --parallel $CPU_COUNT
    - cmake --install build-package

requirements:
  build:
    - gxx_linux-64 16.*
    - cmake 4.4.*
    - ninja
    - pkg-config
  host:
    - libtorch 2.14.* cpu*
    - libhwy 1.4.*
    - nlohmann_json 3.12.*
    - spdlog 1.17.*
    - cli11 2.7.*
    - icu 78.*
    - uchardet 0.0.8.*
    - libarrow 25.* *cpu
    - libparquet 25.*
    - expat 2.*
    - libxml2-devel 2.*
    - libzip 1.*
    - zlib 1.*
    - xxhash 0.8.*
    - tesseract 5.5.*
    - libexif 0.6.*
    - libcurl 8.*
    - openssl 3.*
    - libboost-devel 1.91.*
    - mpich 5.*
    - fmt
    - leptonica
    - llvm-openmp
  run:
    - tesseract 5.5.*
    - uchardet 0.0.8.*

tests:
  - script:
      - sentio --version
      - sentio init
      - sentio train config.ini
      - sentio predict config.ini --text "太好吃了，非常满意" | grep positive
      - mpirun -n 2 sentio-mpi train config.ini --model-dir two_ranks --folds 0

about:
  summary: Learns from labelled reviews, Chinese or English, how their writers feel and about what
