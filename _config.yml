title: Inference from One Sample
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", _build, companion, dist, instructor, my-notebooks, node_modules, tests]

# Outputs come from tests/recorded; see booktools.sphinx_ext.pages.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

# Set from REPOSITORY_URL when the book is published; see booktools.sphinx_ext.theme.
repository:
  url: ""

html:
  favicon: book/_static/favicon.svg

latex:
  use_jupyterbook_latex: false  # the PDF is printed from the site

sphinx:
  recursive_update: true
  config:
    # Only what the book uses. Thebe's scripts would throw an error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments  # unused, but Jupyter Book sets its options
      - sphinx_copybutton
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_togglebutton
      - booktools.sphinx_ext.api
      - booktools.sphinx_ext.downloads
      - booktools.sphinx_ext.exercises
      - booktools.sphinx_ext.first_paint
      - booktools.sphinx_ext.glossary
      - booktools.sphinx_ext.live
      - booktools.sphinx_ext.objectives
      - booktools.sphinx_ext.pages
      - booktools.sphinx_ext.practice
      - booktools.sphinx_ext.search
      - booktools.sphinx_ext.theme
    project: Inference from One Sample
    language: en
    myst_heading_anchors: 3
    nb_custom_formats:
      .md: [myst_nb.core.read.standard_nb_read, {}]
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    numfig_format:
      figure: Figure %s
    copybutton_exclude: .linenos, .gp, .go  # line numbers, prompts and output
    exercise_style: solution_follow_exercise

    default_role: literal
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide

    mathjax_path: mathjax/tex-chtml-full.js
    mathjax3_config:
      options:
        enableMenu: false  # its other renderers are not shipped
    templates_path: [book/_templates]
    html_static_path: [book/_static]
    html_css_files: [book.css, formulas.css]
    html_js_files: [book.js]
    html_copy_source: false  # the sources hold the answer keys
    html_scaled_image_link: false
    html_use_index: false
    html_domain_indices: false
    html_context:
      default_mode: auto
    html_theme_options:
      back_to_top_button: false
      navbar_persistent: []  # a second search button breaks the phone menu
      footer_content_items: []
      use_download_button: false
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
