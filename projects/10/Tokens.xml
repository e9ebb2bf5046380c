<class>
  <keyword> class </keyword>
  <identifier> Tokens </identifier>
  <symbol> { </symbol>
  <classVarDec>
    <keyword> static </keyword>
    <keyword> int </keyword>
    <identifier> classy </identifier>
    <symbol> , </symbol>
    <identifier> _if </identifier>
    <symbol> , </symbol>
    <identifier> do2 </identifier>
    <symbol> , </symbol>
    <identifier> Let </identifier>
    <symbol> ; </symbol>
  </classVarDec>
  <classVarDec>
    <keyword> field </keyword>
    <keyword> char </keyword>
    <identifier> x </identifier>
    <symbol> ; </symbol>
  </classVarDec>
  <subroutineDec>
    <keyword> function </keyword>
    <keyword> void </keyword>
    <identifier> f </identifier>
    <symbol> ( </symbol>
    <parameterList>
    </parameterList>
    <symbol> ) </symbol>
    <subroutineBody>
      <symbol> { </symbol>
      <statements>
        <letStatement>
          <keyword> let </keyword>
          <identifier> classy </identifier>
          <symbol> = </symbol>
          <expression>
            <term>
              <integerConstant> 0 </integerConstant>
            </term>
            <symbol> + </symbol>
            <term>
              <integerConstant> 32767 </integerConstant>
            </term>
            <symbol> / </symbol>
            <term>
              <identifier> _if </identifier>
            </term>
            <symbol> * </symbol>
            <term>
              <identifier> do2 </identifier>
            </term>
          </expression>
          <symbol> ; </symbol>
        </letStatement>
        <letStatement>
          <keyword> let </keyword>
          <identifier> Let </identifier>
          <symbol> = </symbol>
          <expression>
            <term>
              <stringConstant> // no comment /* here */ </stringConstant>
            </term>
          </expression>
          <symbol> ; </symbol>
        </letStatement>
        <letStatement>
          <keyword> let </keyword>
          <identifier> Let </identifier>
          <symbol> = </symbol>
          <expression>
            <term>
              <stringConstant>  class ; &lt;b&gt; &amp; 12  </stringConstant>
            </term>
          </expression>
          <symbol> ; </symbol>
        </letStatement>
        <letStatement>
          <keyword> let </keyword>
          <identifier> Let </identifier>
          <symbol> = </symbol>
          <expression>
            <term>
              <stringConstant>  </stringConstant>
            </term>
          </expression>
          <symbol> ; </symbol>
        </letStatement>
        <letStatement>
          <keyword> let </keyword>
          <identifier> Let </identifier>
          <symbol> = </symbol>
          <expression>
            <term>
              <symbol> ( </symbol>
              <expression>
                <term>
                  <integerConstant> 1 </integerConstant>
                </term>
                <symbol> &lt; </symbol>
                <term>
                  <integerConstant> 2 </integerConstant>
                </term>
              </expression>
              <symbol> ) </symbol>
            </term>
            <symbol> &amp; </symbol>
            <term>
              <symbol> ( </symbol>
              <expression>
                <term>
                  <integerConstant> 2 </integerConstant>
                </term>
                <symbol> &gt; </symbol>
                <term>
                  <integerConstant> 1 </integerConstant>
                </term>
              </expression>
              <symbol> ) </symbol>
            </term>
            <symbol> | </symbol>
            <term>
              <symbol> ~ </symbol>
              <term>
                <symbol> - </symbol>
                <term>
                  <integerConstant> 3 </integerConstant>
                </term>
              </term>
            </term>
          </expression>
          <symbol> ; </symbol>
        </letStatement>
        <returnStatement>
          <keyword> return </keyword>
          <symbol> ; </symbol>
        </returnStatement>
      </statements>
      <symbol> } </symbol>
    </subroutineBody>
  </subroutineDec>
  <symbol> } </symbol>
</class>
