"""Names that LaTeX and its common packages give a meaning to."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


# Whatever a paper makes of these, it is only how they look.
STRUCTURAL = _commands("""
    begin end chapter section subsection subsubsection paragraph subparagraph appendix label ref cite item caption
    footnote maketitle title author thanks par input include usepackage RequirePackage documentclass newcommand
    renewcommand providecommand newenvironment renewenvironment newtheorem def let relax left right nonumber notag
    qed qedhere qedsymbol proof endproof tableofcontents bibliography document enddocument equation endequation \\
    ensuremath xspace else fi newif DeclareMathOperator
""")

# An author may take these for symbols, as in \def\bf{\mathbf{f}}. A class only restyles them.
TYPOGRAPHY = _commands("""
    part date eqref cref Cref autoref pageref citep citet tag emph text mbox [ ] ( ) index tiny scriptsize
    footnotesize small normalsize large Large LARGE huge Huge bf it rm em sc sf sl tt cal textbf textit textrm textsc
    texttt
""")

# Commands of pseudocode, of the title page, and of fonts and spacing in formulas, which a style file only restyles.
RESTYLED = _commands("""
    State STATE For FOR EndFor ENDFOR If IF EndIf ENDIF Else ELSE While WHILE EndWhile ENDWHILE Require REQUIRE Ensure
    ENSURE Return RETURN And AND and url href keywords abstract noindent newline
    , ; : ! quad qquad colon ldots dots big Big bigg Bigg frac sqrt mathbb mathcal mathbf mathrm boldsymbol operatorname
""")

# A style file's macro that uses one of these lays out the page, and is left as its name.
LAYOUT = _commands("""
    vbox vtop vskip setbox hrule vrule penalty advance catcode parindent parskip baselineskip hsize
    trivlist list write immediate futurelet afterassignment halign newpage clearpage thispagestyle
    leftskip rightskip setlength addtolength fontsize twocolumn typeout PackageError ClassError
    ifdim g@addto@macro @bsphack footnotetext mathchoice
""")

# Papers ship copies of these, and their commands are read as they stand.
PACKAGES = _names("""
    algorithm algorithmic algorithmicx algorithm2e algpseudocode amsmath amssymb amsthm amsfonts natbib fancyhdr
    hyperref cleveref url booktabs subfigure subfig caption subcaption eso-pic times microtype mathtools thmtools
    thm-restate ntheorem enumitem todonotes xcolor color graphicx lineno ifthen etoolbox xparse xspace bm nicefrac
    physics commath IEEEtrantools breqn comment verbatim listings forloop multirow wrapfig float cite setspace
    amsopn amsbsy amstext amstex exscale
""")

# How many arguments each takes, whole and before they are expanded.
ARGUMENTS = {
    **dict.fromkeys(_commands("frac dfrac tfrac cfrac binom dbinom tbinom stackrel overset underset"), 2),
    **dict.fromkeys(
        _commands("""
            sqrt hat widehat bar overline underline tilde widetilde vec dot ddot check breve acute grave mathring
            mathbb mathbf mathcal mathrm mathsf mathit mathtt mathfrak mathscr mathds mathbbm boldsymbol bm pmb
            operatorname underbrace overbrace boxed pmod phantom
        """),
        1,
    ),
}

TEXT_BOXES = _commands("text textrm textbf textit textsf texttt textsc textup textnormal mbox hbox emph intertext tag")

DISPLAYS = _names("""
    equation align alignat flalign xalignat gather multline eqnarray displaymath IEEEeqnarray dmath dgroup empheq
""")

# Environments that mean the same however a paper redefines them.
KEPT = DISPLAYS | _names("document abstract itemize enumerate description figure table cases split array")

# Environments whose content is not LaTeX, or not text.
VERBATIM = _names("""
    verbatim Verbatim lstlisting minted comment filecontents CCSXML alltt pycode pyblock
    tikzpicture pspicture pgfpicture picture
""")

_SYMBOLS = _commands("""
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega log ln exp sin cos tan min max
    sup inf lim liminf limsup det dim ker arg deg gcd Pr nabla partial infty ell cdot times top langle rangle lvert
    rvert lVert rVert in to neq ne sim approx sum prod int le leq ge geq ldots cdots dots
""")

KNOWN = STRUCTURAL | TYPOGRAPHY | _SYMBOLS | TEXT_BOXES | set(ARGUMENTS)

# A style file's definition that uses none of these makes no symbol of a typographic command.
MEANINGFUL = _SYMBOLS | set(ARGUMENTS) | _commands("left right begin end ref")
