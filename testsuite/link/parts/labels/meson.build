project('labels', 'c')
spar = dependency('spar')
label = static_library('label', 'label.c', dependencies: spar)
executable('app', 'main.c', link_with: label, dependencies: spar)
