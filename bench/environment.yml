# The peers, and what draws the plot.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pytorch=2.14=cpu*
  - scikit-learn
  - pandas
  - pyarrow
  - openpyxl
  - matplotlib-base
  - time
  - transformers=5
  - pillow
  - font-ttf-noto-cjk
  - wrk
  - fastapi
  - uvicorn-standard
  - pip
  - pip:
    - ctranslate2
    - nncf
    - onnx
    - onnxruntime
    - openvino
